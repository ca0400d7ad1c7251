ARG PYTHON_IMAGE=python:3.12.11-slim-bookworm

FROM ${PYTHON_IMAGE} AS build
WORKDIR /src
COPY requirements.txt .
RUN python -m venv /opt/fanyi && /opt/fanyi/bin/pip install --no-cache-dir -r requirements.txt
COPY . .
RUN /opt/fanyi/bin/pip install --no-cache-dir --no-deps .

FROM ${PYTHON_IMAGE}
# Paddle needs libgomp, and a home folder that it can write to.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 fanyi \
    && install --directory --owner fanyi /data
COPY --from=build /opt/fanyi /opt/fanyi
ENV PATH=/opt/fanyi/bin:$PATH FANYI_HOME=/data
USER fanyi
WORKDIR /home/fanyi
CMD ["fanyi", "--help"]
