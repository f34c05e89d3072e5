#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension TransportConfiguration {
  /// Whose certificates are trusted.
  public struct CertificateTrust: Hashable, Sendable {
    package enum Source: Hashable, Sendable {
      case system
      case file(URL)
      case pem(String)
      case unverified
    }

    package let source: Source

    /// The system's authorities.
    ///
    /// The curl executor adds those that `SSL_CERT_FILE`, `SSL_CERT_DIR` and `CURL_CA_BUNDLE` name
    /// when it is created.
    public static let system: CertificateTrust = CertificateTrust(source: .system)

    /// Only the authorities in a PEM file.
    public static func file(_ url: URL) -> CertificateTrust { CertificateTrust(source: .file(url)) }

    /// Only the authorities in PEM text.
    public static func pem(_ text: String) -> CertificateTrust {
      CertificateTrust(source: .pem(text))
    }

    /// Any certificate, for any name. Unless keys are pinned, anyone on the path can read the traffic.
    public static let insecureUnverified: CertificateTrust = CertificateTrust(source: .unverified)
  }
}
