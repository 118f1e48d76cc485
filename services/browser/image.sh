# Debian's Chromium, and Playwright to drive it.
apt-get update
apt-get install --yes --no-install-recommends \
  chromium-headless-shell fonts-dejavu-core fonts-liberation libatomic1
rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
python3 -m venv /opt/service
/opt/service/bin/pip install --no-cache-dir --no-deps --retries 5 --requirement requirements.txt
