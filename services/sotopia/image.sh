# Sotopia, which needs an older `openai` than the OpenHands SDK and so cannot share its environment.
python3 -m venv /opt/service
/opt/service/bin/pip install --no-cache-dir --no-deps --retries 5 --requirement requirements.txt
# Some storage drivers compare every file of an image at each build, so keep the count down.
find /opt/service/lib -type d \( -name tests -o -name _experimental \) -prune -exec rm -rf {} +
