#if os(Linux)
  import CCurl
  import Endpoints
  import Glibc

  /// A configuration, checked and put in libcurl's terms.
  final class CurlSettings: Sendable {
    let library: Libcurl
    let maxRequestsPerHost: Int
    let maxConnections: Int
    let proxies: ProxyRoutes
    let unixSocketPath: String?
    /// For every request.
    let options: [CurlOption]
    let tlsOptions: [CurlOption]
    let cleartextOptions: [CurlOption]

    init(_ configuration: TransportConfiguration, environment: [String: String], library: Libcurl)
      throws
    {
      guard configuration.maxRequestsPerHost > 0 else {
        throw InvalidRequestError(setting: "maxRequestsPerHost", "must be at least 1")
      }
      self.library = library
      maxRequestsPerHost = configuration.maxRequestsPerHost
      maxConnections = min(
        configuration.maxPooledConnections ?? max(maxRequestsPerHost, Self.spareDescriptors),
        Int(Int32.max))
      proxies = try ProxyRoutes(configuration, environment: environment)
      unixSocketPath = configuration.unixSocketPath
      options =
        try Self.fixedOptions(library) + Self.poolOptions(configuration, library)
        + Self.routeOptions(configuration, library)
        + [TLSOptions.minimumVersion(configuration, as: CURLOPT_PROXY_SSLVERSION)]

      let version = configuration.httpVersion
      guard library.hasHTTP2 || version != .http2PriorKnowledge else {
        throw Self.unsupported("HTTP/2", library)
      }
      // Waiting for a connection that may multiplex doubles the time of a burst that never will.
      let multiplexing = [
        CurlOption(CURLOPT_HTTP_VERSION, .number(CCURL_HTTP_2_TLS)),
        CurlOption(CURLOPT_PIPEWAIT, .number(1)),
      ]
      let http1 = [CurlOption(CURLOPT_HTTP_VERSION, .number(CCURL_HTTP_1_1))]
      tlsOptions =
        try TLSOptions.make(configuration, library)
        + (version == .http1 || !library.hasHTTP2 ? http1 : multiplexing)
      cleartextOptions =
        version == .http2PriorKnowledge ? Self.priorKnowledgeOptions(library) : http1
    }

    func unsupported(_ purpose: String) -> TransportError { Self.unsupported(purpose, library) }

    private static func unsupported(_ purpose: String, _ library: Libcurl) -> TransportError {
      TransportError(
        .unsupported,
        "\(library.name) was built without what \(purpose) needs. Install a fuller build.",
        mayHaveBeenSent: false)
    }

    /// How many descriptors resting connections may take by default.
    private static var spareDescriptors: Int { min(max(sysconf(Int32(_SC_OPEN_MAX)) / 2, 1), 1024) }

    private static func fixedOptions(_ library: Libcurl) -> [CurlOption] {
      [
        CurlOption(CURLOPT_NOSIGNAL, .number(1)),
        CurlOption(CURLOPT_PATH_AS_IS, .number(1)),
        CurlOption(CURLOPT_SUPPRESS_CONNECT_HEADERS, .number(1)),
        CurlOption(CURLOPT_TCP_KEEPALIVE, .number(1)),
        CurlOption(CCURLOPT_QUICK_EXIT, .number(library.canDropLookups ? 1 : 0)),
        library.isAtLeast(7, 85)
          ? CurlOption(CCURLOPT_PROTOCOLS_STR, .text("http,https"))
          : CurlOption(CCURLOPT_PROTOCOLS, .number(CCURL_HTTP_AND_HTTPS)),
        // ProxyRoutes decides, so libcurl must not read the environment.
        CurlOption(CURLOPT_PROXY, .text("")),
        CurlOption(CURLOPT_NOPROXY, .text("")),
      ]
    }

    private static func priorKnowledgeOptions(_ library: Libcurl) -> [CurlOption] {
      // 7.88 fails every request but the first on such a connection, so there each gets its own.
      let canReuse = !library.isAtLeast(7, 88) || library.isAtLeast(8, 0)
      let switches = canReuse ? [CURLOPT_PIPEWAIT] : [CURLOPT_FRESH_CONNECT, CURLOPT_FORBID_REUSE]
      // Without a tunnel, libcurl would fall back to HTTP/1.1 at an HTTP proxy.
      return (switches + [CURLOPT_HTTPPROXYTUNNEL]).map { CurlOption($0, .number(1)) } + [
        CurlOption(CURLOPT_HTTP_VERSION, .number(CCURL_HTTP_2_PRIOR_KNOWLEDGE), for: "HTTP/2")
      ]
    }

    private static func poolOptions(_ configuration: TransportConfiguration, _ library: Libcurl)
      throws
      -> [CurlOption]
    {
      guard configuration.maxPooledConnections ?? 0 >= 0 else {
        throw InvalidRequestError(setting: "maxPooledConnections", "must not be negative")
      }
      guard configuration.maxConnectionIdleTime ?? .zero >= .zero else {
        throw InvalidRequestError(setting: "maxConnectionIdleTime", "must not be negative")
      }
      let seconds = configuration.maxConnectionIdleTime.map { Int(Nanoseconds($0) / 1_000_000_000) }
      if configuration.maxPooledConnections == 0 || seconds == 0 {
        return [CurlOption(CURLOPT_FORBID_REUSE, .number(1))]
      }
      guard let seconds else { return [] }
      // libcurl drops the fraction of a connection's age, and in later versions zero is no limit.
      let age = max(min(seconds, 2_000_000) - 1, library.isAtLeast(8, 0) ? 1 : 0)
      return [CurlOption(CURLOPT_MAXAGE_CONN, .number(age), for: "maxConnectionIdleTime")]
    }

    private static func routeOptions(_ configuration: TransportConfiguration, _ library: Libcurl)
      throws
      -> [CurlOption]
    {
      if let path = configuration.unixSocketPath {
        guard library.hasUnixSockets else { throw unsupported("unixSocketPath", library) }
        guard (1...107).contains(path.utf8.count), !path.utf8.contains(0) else {
          throw InvalidRequestError(
            setting: "unixSocketPath", "must be 1 to 107 bytes, with no NUL")
        }
        guard configuration.hostOverrides.isEmpty else {
          throw InvalidRequestError(setting: "unixSocketPath", "cannot go with hostOverrides")
        }
        return [CurlOption(CURLOPT_UNIX_SOCKET_PATH, .text(path), for: "unixSocketPath")]
      }
      // libcurl takes the first rule that matches, so those with a port go first.
      let rules = try configuration.hostOverrides.map { from, to in
        guard let source = HostAndPort(from), let destination = HostAndPort(to) else {
          let entry = [from, to].map { Redaction.oneLine(Redaction.authority($0)) }
          throw InvalidRequestError(
            setting: "hostOverrides", "has \(entry), but each side must be a host or host:port")
        }
        return (
          rank: source.port == nil ? 1 : 0, text: "\(source.withColon):\(destination.withColon)"
        )
      }
      if rules.isEmpty { return [] }
      let list = CurlOption.List(rules.sorted(by: <).map(\.text))
      return [CurlOption(CURLOPT_CONNECT_TO, .list(list), for: "hostOverrides")]
    }
  }

  extension InvalidRequestError {
    init(setting: String, _ problem: String) {
      self.init("the executor's TransportConfiguration is not valid: \(setting) \(problem).")
    }
  }
#endif
