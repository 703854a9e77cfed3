apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: notecoder
spec:
  maxReplicas: 4
