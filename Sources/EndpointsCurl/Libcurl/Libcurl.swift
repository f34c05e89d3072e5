#if os(Linux)
  import CCurl
  import Glibc

  /// What the libcurl in this process can do.
  struct Libcurl: Sendable {
    /// As `0xMMmmpp`.
    var version: UInt32
    var hasHTTP2: Bool
    var hasUnixSockets: Bool
    /// Whether its default file of authorities exists. Before 7.84 it does not tell.
    var hasAuthorityBundle: Bool

    /// Initialises libcurl, once. It is never cleaned up, since FoundationNetworking shares it.
    static let linked: Libcurl = {
      _ = ccurl_global_init()
      let info = ccurl_version_info().pointee
      let easy = curl_easy_init()
      defer { curl_easy_cleanup(easy) }
      return Libcurl(
        version: info.version_num, hasHTTP2: info.features & CURL_VERSION_HTTP2 != 0,
        hasUnixSockets: info.features & CURL_VERSION_UNIX_SOCKETS != 0,
        hasAuthorityBundle: ccurl_get_pointer(easy, CCURLINFO_CAINFO).map { access($0, R_OK) == 0 }
          ?? false)
    }()

    var name: String { "libcurl \(version >> 16).\(version >> 8 & 0xFF).\(version & 0xFF)" }

    /// Whether a handle can be removed without waiting for its name look-up (`QUICK_EXIT`).
    var canDropLookups: Bool { isAtLeast(7, 87) }

    /// Whether an HTTP/2 stream can pause without stalling the others on its connection.
    var canPauseHTTP2: Bool { isAtLeast(7, 88) }

    /// Whether a null `CAPATH` means no folder of authorities, and not the default one.
    var canUnsetAuthorityFolder: Bool { !isAtLeast(8, 21) }

    func isAtLeast(_ major: UInt32, _ minor: UInt32) -> Bool { version >= major << 16 | minor << 8 }
  }
#endif
