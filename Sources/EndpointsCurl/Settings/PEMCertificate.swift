#if os(Linux)
  import FoundationEssentials

  /// A block of PEM text that has the form of a certificate (RFC 7468, 5).
  struct PEMCertificate: Hashable {
    /// OpenSSL's `TRUSTED CERTIFICATE` has its permitted uses after the certificate.
    private static let labels = ["CERTIFICATE", "X509 CERTIFICATE", "TRUSTED CERTIFICATE"]

    private let label: String
    private let der: Data

    var text: String {
      let base64 = der.base64EncodedString(options: [.lineLength64Characters, .endLineWithLineFeed])
      return "-----BEGIN \(label)-----\n\(base64)\n-----END \(label)-----\n"
    }

    /// The certificates in `pem`. Damaged ones are left out, as OpenSSL refuses a whole file for one.
    static func all(in pem: Data) -> [PEMCertificate] {
      var found: [PEMCertificate] = []
      var label: String?
      var base64: [UInt8] = []
      for line in [UInt8](pem).split(separator: UInt8(ascii: "\n")) {
        guard line.contains(UInt8(ascii: "-")) else {
          if label != nil { base64 += line }
          continue
        }
        if let label,
          let der = Data(base64Encoded: Data(base64), options: .ignoreUnknownCharacters),
          isCertificate([UInt8](der)[...])
        {
          found.append(PEMCertificate(label: label, der: der))
        }
        let boundary = line.drop { $0 != UInt8(ascii: "-") }
        label = labels.first { boundary.starts(with: "-----BEGIN \($0)-----".utf8) }
        base64 = []
      }
      return found
    }

    /// Checks the lengths, and the types of the fields that RFC 5280, 4.1 requires.
    private static func isCertificate(_ der: ArraySlice<UInt8>) -> Bool {
      let (integer, bits, sequence, version): (UInt8, UInt8, UInt8, UInt8) = (2, 3, 0x30, 0xA0)
      guard let whole = elements(of: der)?.first, whole.tag == sequence,
        let parts = elements(of: whole.content), parts.map(\.tag) == [sequence, sequence, bits],
        let fields = elements(of: parts[0].content)
      else { return false }
      let required = [integer] + repeatElement(sequence, count: 5)
      return fields.map(\.tag).drop { $0 == version }.starts(with: required)
    }

    /// Splits DER into its elements. Returns nil if a length is wrong, at any depth.
    private static func elements(of der: ArraySlice<UInt8>, depth: Int = 0)
      -> [(tag: UInt8, content: ArraySlice<UInt8>)]?
    {
      var rest = der
      var found: [(tag: UInt8, content: ArraySlice<UInt8>)] = []
      while let tag = rest.popFirst() {
        guard depth < 16, var length = rest.popFirst().map(Int.init) else { return nil }
        if length >= 0x80 {
          let size = length - 0x80
          guard (1...3).contains(size), size <= rest.count else { return nil }
          length = rest.prefix(size).reduce(0) { $0 << 8 | Int($1) }
          rest = rest.dropFirst(size)
        }
        let (content, isConstructed) = (rest.prefix(length), tag & 0x20 != 0)
        guard content.count == length,
          !isConstructed || elements(of: content, depth: depth + 1) != nil
        else { return nil }
        found.append((tag, content))
        rest = rest.dropFirst(length)
      }
      return found
    }
  }
#endif
