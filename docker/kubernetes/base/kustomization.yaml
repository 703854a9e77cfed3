# kubectl apply -k docker/kubernetes/base    (docs/operations.md has the steps before it)
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml
  - autoscaler.yaml
  - redis.yaml
images:
  - {name: notecoder, newName: notecoder, newTag: cpu}  # Name your registry in newName.
