FROM python:3.12-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends espeak-ng \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home studyapp && install -d -o studyapp -m 700 /data

WORKDIR /app
COPY requirements/run.txt requirements/
RUN pip install --no-cache-dir -r requirements/run.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

USER studyapp
WORKDIR /data
ENV STUDYAPP_DATA_DIR=/data STUDYAPP_ACCOUNTS=1
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
CMD ["studyapp", "serve", "--host", "0.0.0.0", "--no-browser"]
