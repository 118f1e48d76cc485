"""A mail server that takes any login and any message."""

import re
import secrets

from line import Line

PORTS = (25, 587, 2525)
SECURE_PORT = 465

_ADDRESS = re.compile(r":\s*<?([^<>\s]*)")
_MOST_RECIPIENTS, _MOST_MISTAKES = 100, 20
_PROMPTS = {"LOGIN": ("VXNlcm5hbWU6", "UGFzc3dvcmQ6"), "PLAIN": ("",)}


async def serve(line: Line) -> None:
    line.protocol = "smtp"
    sender, recipients, mistakes = "", list[str](), 0
    await _say(line, f"220 {line.host} ESMTP Postfix")
    while command := (await line.read_line()).decode(errors="replace"):
        verb, _, rest = command.strip().partition(" ")
        address = found[1][:320] if (found := _ADDRESS.search(rest)) else ""
        match verb.upper():
            case "EHLO":
                offers = ["PIPELINING", "SIZE 52428800", "AUTH PLAIN LOGIN", "8BITMIME"]
                offers += [] if line.is_secure else ["STARTTLS"]
                await _say(line, *(f"250-{each}" for each in (line.host, *offers)), "250 SMTPUTF8")
            case "STARTTLS" if not line.is_secure:
                await _say(line, "220 2.0.0 Ready to start TLS")
                if not await line.secure():
                    return None
                line.protocol = "smtp"
            case "AUTH":
                await _sign_in(line, *rest.split())
            case "MAIL":
                sender, recipients = address, []
                await _say(line, "250 2.1.0 Ok")
            case "RCPT" if len(recipients) >= _MOST_RECIPIENTS:
                await _say(line, "452 4.5.3 Error: too many recipients")
            case "RCPT":
                recipients.append(address)
                summary = f"mail from {sender} to {', '.join(recipients)}"
                line.about = {"summary": summary, "also": list(recipients)}
                await _say(line, "250 2.1.5 Ok")
            case "DATA":
                await _take_message(line)
            case "HELO" | "NOOP" | "RSET":
                await _say(line, "250 2.0.0 Ok")
            case "QUIT":
                return await _say(line, "221 2.0.0 Bye")
            case _:
                if (mistakes := mistakes + 1) == 1:
                    await line.wait_for_a_lull()
                if mistakes > _MOST_MISTAKES:
                    return await _say(line, f"421 4.7.0 {line.host} Error: too many errors")
                await _say(line, "502 5.5.2 Error: command not recognized")
    return None


async def _sign_in(line: Line, mechanism: str = "", *given: str) -> None:
    if mechanism.upper() not in _PROMPTS:
        return await _say(line, "535 5.7.8 Error: Invalid authentication mechanism")
    for prompt in _PROMPTS[mechanism.upper()][len(given) :]:
        await _say(line, f"334 {prompt}")
        await line.read_line()
    return await _say(line, "235 2.7.0 Authentication successful")


async def _take_message(line: Line) -> None:
    await _say(line, "354 End data with <CR><LF>.<CR><LF>")
    while text := await line.read_line():
        if text in (b".\r\n", b".\n"):
            line.cut(status=250)
            return await _say(line, f"250 2.0.0 Ok: queued as {secrets.token_hex(5).upper()}")
    return None


async def _say(line: Line, *lines: str) -> None:
    await line.send("".join(f"{each}\r\n" for each in lines).encode())
