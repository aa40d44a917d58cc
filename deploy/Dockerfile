FROM python:3.11-slim
COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt "/source[postgres,pgp]" gunicorn \
    && useradd --system pbem && install -d -o pbem -m 700 /data
USER pbem
ENV PBEM_HOME=/data
