apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: ingress-nginx
spec:
  presets: [ingress-nginx]
  cases:
    - name: a release that takes the cluster
      chart: {name: ingress-nginx, repository: "https://kubernetes.github.io/ingress-nginx", from: "4.14.5", to: "4.15.1"}
      controlPlane: v1.33.4
      expect: {matched: true}
    - name: too new for the cluster
      chart: {name: ingress-nginx, repository: "https://kubernetes.github.io/ingress-nginx", from: "4.14.5", to: "4.15.1"}
      controlPlane: v1.30.4
      expect: {warnings: [version-misfit], says: ["1.31"], matched: true}
    - name: back to a release that is too old for the cluster
      chart: {name: ingress-nginx, repository: "https://kubernetes.github.io/ingress-nginx", from: "4.12.8", to: "4.11.8"}
      controlPlane: v1.32.2
      expect: {warnings: [version-misfit], says: ["1.30"], matched: true}
    - name: chart 4.9 still holds 1.9
      chart: {name: ingress-nginx, repository: "https://kubernetes.github.io/ingress-nginx", from: "4.8.3", to: "4.9.1"}
      controlPlane: v1.25.16
      expect: {matched: true}
    - name: a skip is free
      chart: {name: ingress-nginx, repository: "https://kubernetes.github.io/ingress-nginx", from: "4.10.6", to: "4.15.1"}
      expect: {matched: true}
    - name: a tag in the values holds the version
      chart:
        name: ingress-nginx
        repository: "https://kubernetes.github.io/ingress-nginx"
        from: "4.14.5"
        to: "4.15.1"
        values: {controller: {image: {tag: v1.14.5}}}
      controlPlane: v1.30.4
      expect: {matched: true}
    - name: too new for the cluster, by image
      image: {from: "registry.k8s.io/ingress-nginx/controller:v1.14.5", to: "registry.k8s.io/ingress-nginx/controller:v1.15.1"}
      controlPlane: v1.30.4
      expect: {warnings: [version-misfit], says: ["1.31"], matched: true}
    - name: too new for the cluster, by the chroot image
      image:
        from: "registry.k8s.io/ingress-nginx/controller-chroot:v1.14.5"
        to: "registry.k8s.io/ingress-nginx/controller-chroot:v1.15.1"
      controlPlane: v1.30.4
      expect: {warnings: [version-misfit], says: ["1.31"], matched: true}
    - name: F5's controller
      image: {from: "nginx/nginx-ingress:3.7.2", to: "nginx/nginx-ingress:4.0.1"}
      expect: {matched: false}
    - name: the certificate generator
      image:
        from: "registry.k8s.io/ingress-nginx/kube-webhook-certgen:v1.5.0"
        to: "registry.k8s.io/ingress-nginx/kube-webhook-certgen:v1.6.4"
      expect: {matched: false}
    - name: Giant Swarm's chart is numbered apart
      chart: {name: ingress-nginx, repository: "oci://gsoci.azurecr.io/charts/giantswarm", from: "4.2.0", to: "4.3.5"}
      controlPlane: v1.21.14
      expect: {matched: true}
