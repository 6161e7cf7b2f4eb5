FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN scripts/build-static /skewgate

# The binary is static and takes its CAs from the pod or a kubeconfig, so it needs nothing else.
FROM scratch
COPY --from=build /skewgate /skewgate
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["/skewgate"]
