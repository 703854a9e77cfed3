apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: notecoder
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: notecoder}
  minReplicas: 2
  maxReplicas: 10
  # Text work keeps a worker's core busy, with or without a GPU.
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
