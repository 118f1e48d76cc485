# Simulated environments need the standard library alone.
python3 -m venv --without-pip /opt/service
