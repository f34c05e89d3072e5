#if os(Linux)
  import CCurl
  import Endpoints
  import Foundation
  import TestSupport
  import Testing
  @testable import EndpointsCurl

  struct TLSOptionsTests {
    private static let debianBundle = URL(filePath: "/etc/ssl/certs/ca-certificates.crt")

    @Test func theTLSLibraryIsTheOneInUse() {
      let rows: [String: TLSLibrary] = [
        "OpenSSL/3.0.2": .openSSL, "BoringSSL": .openSSL, "GnuTLS/3.7.9": .gnuTLS,
        "(OpenSSL/3.0.2) GnuTLS/3.7.9": .gnuTLS, "NSS/3.87.1": .other, "": .other,
      ]
      for (text, library) in rows { #expect(TLSLibrary(versionText: text) == library) }
    }

    @Test func theSystemsAuthoritiesAreFoundOnEveryBuild() {
      #expect(Libcurl.linked.authorityBundle != nil || Libcurl.linked.authorityFolder != nil)
    }

    @Test func aBuildWithNoBundleKeepsTheSystemsAuthorities() async throws {
      let added = try await Certificates.shared.authority.certificate
      let environment = ["SSL_CERT_FILE": added.path]
      var library = Libcurl.linked
      (library.authorityBundle, library.authorityFolder) = (nil, "/etc/ssl/certs")
      let tls = try TLSOptions(TransportConfiguration(), environment: environment, library: library)
      #expect(!tls.forServers.contains { $0.option == CURLOPT_CAPATH })

      library.authorityFolder = nil
      let joined = try #require(SystemAuthorities.extended(by: environment, library))
      #expect(try joined.starts(with: Data(contentsOf: Self.debianBundle)))
    }

    @Test(arguments: [(UInt32(0x075600), false), (0x075700, true)])
    func addedAuthoritiesKeepTheFormThatIsParsedOnce(version: UInt32, isCached: Bool) async throws {
      let certificates = try await Certificates.shared
      var library = Libcurl.linked
      library.version = version
      library.authorityBundle = certificates.otherAuthority.certificate.path
      for environment in [[:], ["SSL_CERT_FILE": certificates.authority.certificate.path]] {
        let tls = try TLSOptions(
          TransportConfiguration(), environment: environment, library: library)
        let options = tls.forServers.map(\.option)
        #expect(options.contains(CURLOPT_CAINFO) && !options.contains(CURLOPT_CAINFO_BLOB))
        #expect(options.contains(CURLOPT_CAPATH) == isCached)
      }
    }

    @Test func aCopyOfTheSystemsBundleAddsNothing() throws {
      var library = Libcurl.linked
      library.authorityBundle = Self.debianBundle.path
      let bundle = try Data(contentsOf: Self.debianBundle)
      let folder = try ScratchFolder()
      try folder.write(bundle, to: "copy.pem")
      #expect(SystemAuthorities.extended(by: ["SSL_CERT_DIR": folder.path], library) == nil)
      let blocks = String(decoding: bundle, as: UTF8.self).components(separatedBy: "-----BEGIN ")
      #expect(PEMCertificate.all(in: bundle).count == blocks.count - 1)
    }

    @Test(arguments: [
      (TLSLibrary.gnuTLS, UInt32(0x080A00), false), (.gnuTLS, 0x080B00, true),
      (.other, 0x080B00, false), (.openSSL, 0x075100, true),
    ])
    func pkcs12IsRefusedWhereItCannotBeRead(tls: TLSLibrary, version: UInt32, isRead: Bool) {
      var library = Libcurl.linked
      (library.tlsLibrary, library.version) = (tls, version)
      let configuration = TransportConfiguration(clientCertificate: .pkcs12(Data([1])))
      #expect(
        ((try? TLSOptions(configuration, environment: [:], library: library)) != nil) == isRead)
    }

    @Test func aMemoryFileIsNotInheritedAndGoesWithItsOwner() throws {
      let secret = UUID().uuidString
      var file = MemoryFile(secret.utf8)
      let url = URL(filePath: try #require(file).path)
      #expect(try String(contentsOf: url, encoding: .utf8) == secret)
      let descriptor = try #require(Int32(url.lastPathComponent))
      #expect(fcntl(descriptor, F_GETFD) == FD_CLOEXEC)
      var (before, after) = (stat(), stat())
      fstat(descriptor, &before)
      file = nil
      // Another test may have been given the same number since.
      #expect(fstat(descriptor, &after) != 0 || after.st_ino != before.st_ino)
    }
  }
#endif
