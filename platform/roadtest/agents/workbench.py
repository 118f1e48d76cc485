"""All that an agent is given for one episode. Whatever it does here is recorded."""

import time
from dataclasses import dataclass, field

from roadtest.agents.prompting import Prompt
from roadtest.agents.tools import Answer, Toolbox
from roadtest.clock import Brake, Clock
from roadtest.errors import Fault, Stop
from roadtest.models import Line, Reply, Request
from roadtest_evaluators.text import shorten
from roadtest_evaluators.trajectory import Call, Result, Source, Step, Trajectory

LONGEST_RESULT = 30_000


@dataclass
class Workbench:
    instruction: str
    tools: Toolbox
    prompt: Prompt
    clock: Clock
    brake: Brake
    most_steps: int
    line: Line | None = None
    """The way to the agent's model. Scripted agents have none."""
    _steps: list[Step] = field(default_factory=list)
    _turns: int = 0

    @property
    def trajectory(self) -> Trajectory:
        return Trajectory(steps=tuple(self._steps))

    def ask(self, request: Request) -> Reply:
        """One reply of the agent's model, which counts as one step against the limit."""
        if self.line is None:
            raise Fault("This agent needs a model, and was given none.")
        self.begin_turn()
        self.line.meter.check()
        try:
            reply = self.line.complete(request)
        except Stop as stop:
            if stop.reason == "context_full" and self._turns == 1:
                raise Fault(
                    f"The prompt alone is too long for the model; try --prompt compact. {stop}"
                ) from None
            raise
        if reply.cut_off and not reply.message.get("tool_calls"):
            context = self.line.route.context_tokens
            if context and reply.input_tokens + reply.output_tokens >= context:
                raise Stop("context_full", "The reply filled what was left of the context.")
            raise Fault(
                f"The reply of {self.line.model.name} was cut off after {reply.output_tokens:,} "
                "tokens. Raise `max_tokens` among its alias's parameters, or in its server."
            )
        return reply

    def begin_turn(self) -> None:
        self.brake.check()
        self.clock.check()
        if self._turns >= self.most_steps:
            raise Stop("step_limit", f"The agent used up its {self.most_steps} steps.")
        self._turns += 1

    def record(
        self, source: Source, text: str = "", *, reasoning: str = "", call: Call | None = None
    ) -> Step:
        """Adds a message, or a call that `carry_out` or `settle` will answer."""
        number = len(self._steps) + 1
        step = Step(number=number, source=source, text=text, reasoning=reasoning, call=call)
        self._steps.append(step)
        return step

    def carry_out(self, step: Step) -> Answer:
        assert step.call is not None
        self.brake.urgent.check()
        self.tools.load(step.call.tool)
        self.settle(step, Result(text="[The episode ended during this call.]", still_running=True))
        started = time.monotonic()
        with self.clock.running():
            answer = self.tools.use(step.call)
        text = shorten(answer.result.text, LONGEST_RESULT)
        seconds = round(time.monotonic() - started, 3)
        result = answer.result.model_copy(update={"text": text, "seconds": seconds})
        self.settle(step, result)
        return Answer(result, answer.images)

    def settle(self, step: Step, result: Result) -> None:
        """Answers a call that no tool of the sandbox carries out."""
        self._steps[step.number - 1] = step.model_copy(update={"result": result})

    def use(self, call: Call, text: str = "", *, reasoning: str = "") -> Result:
        """Records a call and carries it out."""
        return self.carry_out(self.record("agent", text, reasoning=reasoning, call=call)).result
