#if os(Linux)
  import Endpoints

  /// A host and an optional port, as a setting gives them.
  struct HostAndPort: Equatable {
    /// In lower case. An IPv6 address has its brackets.
    let host: String
    let port: Int?

    /// Takes `host`, `host:port`, `[::1]:port` or a bare IPv6 address, and nothing else.
    init?(_ text: String) {
      let address = Address(scheme: "http", authority: Address.bracketing(text), target: "/")
      guard address.problem == nil else { return nil }
      host = address.hostAndPort.host.lowercased()
      port = address.hostAndPort.port.flatMap { Int($0) }
    }

    /// `host:port`, or `host:` with no port.
    var withColon: String { host + ":" + (port.map(String.init) ?? "") }
  }
#endif
