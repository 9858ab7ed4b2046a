apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - resources.yaml
configMapGenerator:
  # The name gets a hash of the content, so new settings replace the pod.
  - name: wobump
    files: [wobump.yaml]
  # This one keeps its name, so the running server reloads it.
  - name: wobump-bindings
    options:
      disableNameSuffixHash: true
patches:
  # An overlay replaces wobump.yaml. These variables override that file, so that no overlay can put the API on the public port.
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: wobump
      spec:
        template:
          spec:
            containers:
              - name: wobump
                env:
                  - {name: WOBUMP_WEBHOOK_LISTEN, value: ":8080"}
                  - {name: WOBUMP_LISTEN, value: ":8081"}
