# From the repository root: docker build -f serve/Dockerfile -t moeqa .
FROM python:3.11-slim
WORKDIR /src
COPY pyproject.toml README.md ./
COPY moeqa moeqa
COPY configs configs
COPY checkpoints checkpoints
RUN pip install --no-cache-dir . && useradd --create-home moeqa
USER moeqa
WORKDIR /data
EXPOSE 8080
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8080/ping')"]
# The server refuses to start on this address unless MOEQA_TOKEN is set.
ENTRYPOINT ["moeqa"]
CMD ["serve", "--host", "0.0.0.0", "--store", "/data/shop.db"]
