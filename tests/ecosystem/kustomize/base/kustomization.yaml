resources: [deployment.yaml]
configMapGenerator:
  - name: settings
    literals: [LEVEL=info, REGION=north]
