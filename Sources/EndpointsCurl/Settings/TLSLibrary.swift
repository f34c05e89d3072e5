#if os(Linux)
  /// The library that libcurl does TLS with.
  enum TLSLibrary: Sendable {
    /// OpenSSL or a fork of it, which libcurl drives with the same code.
    case openSSL
    case gnuTLS
    case other

    /// Reads libcurl's text, such as `GnuTLS/3.7.9`. Libraries that are not in use are in brackets.
    init(versionText: String) {
      let inUse = versionText.split(separator: " ").first { !$0.hasPrefix("(") }
      switch inUse?.prefix(while: { $0 != "/" }) {
      case "OpenSSL", "LibreSSL", "BoringSSL", "AWS-LC", "quictls": self = .openSSL
      case "GnuTLS": self = .gnuTLS
      default: self = .other
      }
    }
  }
#endif
