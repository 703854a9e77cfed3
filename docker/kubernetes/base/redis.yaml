# It holds only what any worker can compute again, so there is one, with no disk.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: notecoder-redis
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: notecoder-redis}
  template:
    metadata:
      labels: {app.kubernetes.io/name: notecoder-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7.2-alpine
          args: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
          ports:
            - {name: redis, containerPort: 6379}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {cpu: 500m, memory: 512Mi}
          readinessProbe:
            tcpSocket: {port: redis}
          livenessProbe:
            tcpSocket: {port: redis}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: notecoder-redis
spec:
  selector: {app.kubernetes.io/name: notecoder-redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
---
# Redis has no password, and whoever can write to it can change the scores.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: notecoder-redis
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: notecoder-redis}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: notecoder}
      ports:
        - {port: 6379}
