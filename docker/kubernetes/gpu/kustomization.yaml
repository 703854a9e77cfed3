# kubectl apply -k docker/kubernetes/gpu    (needs NVIDIA's device plugin)
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
patches:
  - path: deployment.yaml
  - path: autoscaler.yaml
images:
  - {name: notecoder, newName: notecoder, newTag: cuda}  # Name your registry in newName.
