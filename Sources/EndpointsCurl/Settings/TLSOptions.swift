#if os(Linux)
  import CCurl
  import Endpoints
  import FoundationEssentials

  /// Puts a configuration's TLS settings in libcurl's terms.
  enum TLSOptions {
    static func make(_ configuration: TransportConfiguration, _ library: Libcurl) throws
      -> [CurlOption]
    {
      try [minimumVersion(configuration, as: CURLOPT_SSLVERSION)]
        + trust(configuration.trust, library) + pins(configuration.pinnedPublicKeys)
        + (configuration.clientCertificate.map(identity) ?? [])
    }

    /// `option` says whether it is for servers or for proxies.
    static func minimumVersion(_ configuration: TransportConfiguration, as option: CURLoption)
      -> CurlOption
    {
      let version = configuration.minimumTLSVersion == .tls13 ? CCURL_TLS_1_3 : CCURL_TLS_1_2
      return CurlOption(option, .number(version), for: "minimumTLSVersion")
    }

    private static func trust(_ trust: TransportConfiguration.CertificateTrust, _ library: Libcurl)
      throws -> [CurlOption]
    {
      // From 8.21 no folder means the system's, so it takes a path that can hold no certificate.
      let noFolder = CurlOption(
        CURLOPT_CAPATH, .text(library.canUnsetAuthorityFolder ? nil : "/dev/null"))
      let noFile = CurlOption(CURLOPT_CAINFO, .text(nil))
      switch trust.source {
      case .system:
        let canCache = library.cachesAuthorities && library.canUnsetAuthorityFolder
        return canCache && library.authorityBundle != nil ? [noFolder] : []
      case .file(let url):
        return [noFolder, CurlOption(CURLOPT_CAINFO, try path(url, for: "trust"), for: "trust")]
      case .pem(let text):
        return [
          noFolder, noFile,
          CurlOption(CURLOPT_CAINFO_BLOB, try blob(text.utf8, for: "trust"), for: "trust"),
        ]
      case .unverified:
        return [
          noFolder, noFile, CurlOption(CURLOPT_SSL_VERIFYPEER, .number(0), for: "trust"),
          CurlOption(CURLOPT_SSL_VERIFYHOST, .number(0), for: "trust"),
        ]
      }
    }

    private static func pins(_ pins: [String]) throws -> [CurlOption] {
      let hashes = try pins.enumerated().map { index, pin in
        let text = pin.hasPrefix("sha256//") ? String(pin.dropFirst(8)) : pin
        guard let hash = Data(base64Encoded: text), hash.count == 32 else {
          throw InvalidRequestError(
            setting: "pinnedPublicKeys[\(index)]", "is not the Base64 of a SHA-256 hash")
        }
        return "sha256//" + hash.base64EncodedString()
      }
      if hashes.isEmpty { return [] }
      let list = hashes.joined(separator: ";")
      return [CurlOption(CURLOPT_PINNEDPUBLICKEY, .text(list), for: "pinnedPublicKeys")]
    }

    private static func identity(_ identity: TransportConfiguration.ClientCertificate) throws
      -> [CurlOption]
    {
      let name = "clientCertificate"
      // With no password at all, OpenSSL would ask for one on the terminal and block the loop.
      let password = identity.password ?? ""
      guard !password.utf8.contains(0) else {
        throw InvalidRequestError(setting: name, "has a NUL in its password")
      }
      let values: [(CURLoption, CurlOption.Value)] =
        switch identity.source {
        case .files(let certificate, let key):
          try [
            (CURLOPT_SSLCERT, path(certificate, for: name)), (CURLOPT_SSLKEY, path(key, for: name)),
          ]
        case .pem(let certificate, let key):
          try [
            (CURLOPT_SSLCERT_BLOB, blob(certificate.utf8, for: name)),
            (CURLOPT_SSLKEY_BLOB, blob(key.utf8, for: name)),
          ]
        case .pkcs12(let data):
          try [(CURLOPT_SSLCERT_BLOB, blob(data, for: name)), (CURLOPT_SSLCERTTYPE, .text("P12"))]
        }
      return (values + [(CURLOPT_KEYPASSWD, .text(password))]).map { CurlOption($0, $1, for: name) }
    }

    private static func path(_ url: URL, for setting: String) throws -> CurlOption.Value {
      guard let path = try? DiskFile.path(of: url) else {
        throw InvalidRequestError(
          setting: setting, "needs a file. Make its URL with URL(filePath:)")
      }
      return .text(path)
    }

    private static func blob(_ bytes: some Collection<UInt8>, for setting: String) throws
      -> CurlOption.Value
    {
      guard !bytes.isEmpty else { throw InvalidRequestError(setting: setting, "is empty") }
      return .blob(CurlOption.Blob(bytes))
    }
  }
#endif
