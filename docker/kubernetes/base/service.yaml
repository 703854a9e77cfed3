apiVersion: v1
kind: Service
metadata:
  name: notecoder
spec:
  selector: {app.kubernetes.io/name: notecoder}
  ports:
    - {name: http, port: 8000, targetPort: http}
