/** Small manifests for tests. */

export function configMap(name: string, metadata = ""): string {
  return `---\napiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name}${metadata && `, ${metadata}`} }\n`;
}

export function deployment(name: string, podLabels = `app: ${name}`): string {
  return `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  selector:
    matchLabels: { app: ${name} }
  template:
    metadata:
      labels: { ${podLabels} }
    spec:
      containers:
        - name: main
          image: example.org/main:1
`;
}

export function service(name: string, selector: string): string {
  return `---\napiVersion: v1\nkind: Service\nmetadata:\n  name: ${name}\nspec:\n  selector: { ${selector} }\n`;
}
