apiVersion: apps/v1
kind: Deployment
metadata:
  name: notecoder
spec:
  strategy:
    # A rollout that starts with an extra pod would wait for ever where no GPU is spare.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  template:
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: notecoder
          image: notecoder  # Again, so that the kustomization beside this file names it.
          env:
            - {name: NOTECODER_DEVICE, value: cuda}
            - {name: NOTECODER_WORKERS, value: "4"}  # It takes several to feed a GPU.
          resources:
            requests: {cpu: "4", memory: 8Gi}
            limits: {cpu: "4", memory: 10Gi, nvidia.com/gpu: 1}
