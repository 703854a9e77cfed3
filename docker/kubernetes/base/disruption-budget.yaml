apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: notecoder
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: notecoder}
