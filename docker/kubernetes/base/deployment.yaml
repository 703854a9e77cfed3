apiVersion: apps/v1
kind: Deployment
metadata:
  name: notecoder
spec:
  # No replicas: the autoscaler owns that number, and each apply would reset it.
  selector:
    matchLabels: {app.kubernetes.io/name: notecoder}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/name: notecoder}
    spec:
      # Or the Service would set NOTECODER_PORT to a URL, and no pod would start.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # The pause before stopping, a request's deadline, and time to exit.
      terminationGracePeriodSeconds: 75
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: notecoder}
      containers:
        - name: notecoder
          image: notecoder
          ports:
            - {name: http, containerPort: 8000}
          env:
            - {name: NOTECODER_WORKERS, value: "2"}
            - {name: NOTECODER_REDIS_URL, value: "redis://notecoder-redis:6379/0"}
            - name: NOTECODER_API_KEYS
              valueFrom:
                secretKeyRef: {name: notecoder, key: api-keys}
          # A core for each worker, and 1 GB with both code systems. The largest requests need more.
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 3Gi}
          startupProbe:
            httpGet: {path: /ready, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Traffic still arrives for a moment after a pod is told to stop, and would get 503.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 64Mi}
