import Endpoints
import EndpointsCurl

/// The executors that this build has, for `@Test(arguments: ExecutorKind.allCases)`.
public enum ExecutorKind: String, CaseIterable, Sendable {
  case curl
  case urlSession

  public static var allCases: [ExecutorKind] {
    var kinds: [ExecutorKind] = []
    #if os(Linux)
      kinds.append(.curl)
    #endif
    #if URLSession || canImport(Darwin)
      kinds.append(.urlSession)
    #endif
    return kinds
  }

  /// Makes an executor that ignores the proxy environment, which would apply even to loopback. A
  /// proxy that `configuration` names is kept.
  public func make(configuration: TransportConfiguration = TransportConfiguration())
    -> any RequestExecutor
  {
    var configuration = configuration
    if case .environment = configuration.proxy.route { configuration.proxy = .direct }
    #if os(Linux)
      if self == .curl { return CurlExecutor(configuration: configuration) }
    #endif
    #if URLSession || canImport(Darwin)
      if self == .urlSession { return URLSessionExecutor(configuration: configuration) }
    #endif
    preconditionFailure("This build has no \(self) executor. Take kinds from allCases.")
  }
}
