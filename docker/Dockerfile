# docker build -f docker/Dockerfile --target cpu .     (or --target cuda)

FROM python:3.11-slim AS build-cpu
ENV PIP_NO_CACHE_DIR=1
RUN python -m venv /opt/notecoder
WORKDIR /src
COPY pyproject.toml README.md LICENSE ./
COPY app app
COPY training training
COPY models models
RUN /opt/notecoder/bin/pip install .

# CUDA and cuDNN come as wheels, and the NVIDIA Container Toolkit lends the host's driver.
FROM build-cpu AS build-cuda
RUN /opt/notecoder/bin/pip install ".[cuda]"

FROM python:3.11-slim AS runtime
RUN useradd --uid 10001 --no-create-home notecoder
USER 10001
ENV PATH=/opt/notecoder/bin:$PATH NOTECODER_HOST=0.0.0.0 NOTECODER_PORT=8000
EXPOSE 8000
COPY docker/healthcheck.py /opt/healthcheck.py
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["python", "/opt/healthcheck.py"]
ENTRYPOINT ["notecoder"]
CMD ["serve"]

FROM runtime AS cuda
COPY --from=build-cuda /opt/notecoder /opt/notecoder
# Not auto: this image must stop, and not slow down, when it gets no GPU.
ENV NOTECODER_DEVICE=cuda NVIDIA_DRIVER_CAPABILITIES=compute,utility

FROM runtime AS cpu
COPY --from=build-cpu /opt/notecoder /opt/notecoder
