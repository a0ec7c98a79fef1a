resources: [../base]
namespace: production
namePrefix: live-
labels: [{ pairs: { tier: live }, includeSelectors: true }]
images: [{ name: shop, newTag: "2.1" }]
replicas: [{ name: shop, count: 5 }]
configMapGenerator: [{ name: settings, behavior: merge, literals: [LEVEL=warn] }]
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: shop }
      spec:
        template:
          spec:
            containers:
              - { name: web, resources: { limits: { memory: 1Gi } } }
              - { name: sidecar, $patch: delete }
  - target: { kind: Service }
    patch: '[{ "op": "add", "path": "/spec/type", "value": "NodePort" }]'
