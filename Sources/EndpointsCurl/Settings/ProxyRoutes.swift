#if os(Linux)
  import Endpoints

  /// Chooses each request's proxy. Doing it here gives the same rules on every libcurl.
  struct ProxyRoutes: Sendable {
    /// A bad variable fails only the requests that would use it.
    private typealias Route = Result<Proxy, InvalidRequestError>

    private var cleartext: Route?
    private var secure: Route?
    private var exclusions = ProxyExclusions([])

    init(_ configuration: TransportConfiguration, environment: [String: String]) throws {
      switch configuration.proxy.route {
      case .direct: break
      case .server(let server):
        guard configuration.unixSocketPath == nil else {
          throw InvalidRequestError(setting: "unixSocketPath", "cannot go with a proxy server")
        }
        if let index = server.excludedHosts.firstIndex(where: { !ProxyExclusions.isValid($0) }) {
          throw InvalidRequestError(
            setting: "proxy", "has excludedHosts[\(index)], which is no host, address or CIDR block"
          )
        }
        cleartext = .success(try Proxy(server))
        secure = cleartext
        exclusions = ProxyExclusions(server.excludedHosts)
      case .environment:
        guard configuration.unixSocketPath == nil else { return }
        func first(of names: String...) -> (name: String, value: String)? {
          names.lazy.map { ($0, environment[$0] ?? "") }.first { !$1.isEmpty }
        }
        // Never HTTP_PROXY: under CGI, a client's `Proxy` header sets that.
        cleartext = first(of: "http_proxy", "all_proxy", "ALL_PROXY").map(Self.route)
        secure = first(of: "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY").map(Self.route)
        let list = first(of: "no_proxy", "NO_PROXY")?.value ?? ""
        exclusions = ProxyExclusions(list.split { $0 == "," || $0.isWhitespace }.map(String.init))
      }
    }

    func proxy(for address: Address) throws -> Proxy? {
      guard let route = address.scheme == "https" ? secure : cleartext,
        !exclusions.contains(address)
      else { return nil }
      return try route.get()
    }

    private static func route(variable: String, value: String) -> Route {
      Result { () throws(InvalidRequestError) in try Proxy(variable: variable, value: value) }
    }
  }
#endif
