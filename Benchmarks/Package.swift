// swift-tools-version: 6.2
import PackageDescription

// A package of its own, so that it calls the library as a user's module does.
let package = Package(
  name: "Benchmarks",
  dependencies: [.package(name: "Endpoints", path: "..")],
  targets: [
    .executableTarget(name: "CClient", linkerSettings: [.linkedLibrary("curl")]),
    .executableTarget(
      name: "SwiftClient",
      dependencies: [
        .product(name: "Endpoints", package: "Endpoints"),
        .product(name: "EndpointsCurl", package: "Endpoints"),
      ]),
  ]
)
