#if URLSession || canImport(Darwin)
  import Foundation
  #if canImport(FoundationNetworking)
    import FoundationNetworking
  #endif

  /// What this platform's `URLSession` can be trusted with.
  ///
  /// These are values and not conditions of compilation, so that every platform checks every branch.
  package enum SessionPlatform {
    #if canImport(FoundationNetworking)
      /// Whether `URLSession` is FoundationNetworking's, which runs on libcurl.
      static let usesLibcurl = true

      /// Whether a session may be released. From 8.9 libcurl calls back while it closes a TLS
      /// connection, which aborts a session that is being released.
      ///
      /// Such a libcurl (from 8.7) also reads the start of a body before it sends the headers, so a
      /// body that refuses a second reading stops a resend without the need for a new session.
      package static let releasesSessions: Bool = {
        guard let symbol = dlsym(nil, "curl_version") else { return false }
        let text = unsafeBitCast(symbol, to: (@convention(c) () -> UnsafePointer<CChar>).self)()
        let version = String(cString: text).split { !$0.isNumber }.compactMap { Int($0) }
        return version.lexicographicallyPrecedes([8, 8])
      }()
    #else
      static let usesLibcurl = false
      package static let releasesSessions = true
    #endif

    /// Stands for no limit: the exchange keeps its own time, and an infinite interval traps.
    static let longestTimeout: TimeInterval = 365 * 24 * 60 * 60

    /// Whether the environment names a proxy for this scheme, as libcurl reads it.
    static func hasProxyVariable(for scheme: String) -> Bool {
      let names = scheme == "https" ? ["https_proxy", "HTTPS_PROXY"] : ["http_proxy"]
      return usesLibcurl
        && (names + ["all_proxy", "ALL_PROXY"]).contains { (getenv($0)?.pointee ?? 0) != 0 }
    }
  }
#endif
