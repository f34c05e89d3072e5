import Endpoints

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Replaces known secrets wherever they stand.
struct EchoFilter {
  /// A shorter value could be anything else by chance.
  static let minLength = 8

  /// By their first bytes, so that a scan is linear. The longest is first.
  private let secrets: [UInt64: [[UInt8]]]

  init(_ secrets: Set<[UInt8]>) {
    self.secrets = Dictionary(
      grouping: secrets.filter { $0.count >= Self.minLength }.sorted { $0.count > $1.count },
      by: { Self.start(of: $0[...]) })
  }

  func redact(_ request: RecordedRequest) -> RecordedRequest {
    var request = request
    var address = Address(request.url)
    address.target = redact(address.target)
    request.url = address.absoluteString
    request.body = request.body.map { redact($0, type: request.headers[.contentType]) }
    request.headers = redact(request.headers)
    return request
  }

  func redact(_ headers: RawHeaders) -> RawHeaders {
    RawHeaders(headers.map { ($0.name, redact($0.value)) })
  }

  func redact(_ text: String) -> String {
    String(decoding: replace(in: Array(text.utf8), keepingLength: false), as: UTF8.self)
  }

  /// A binary format counts its bytes, so there a secret is overwritten in place.
  func redact(_ body: Data, type: String?) -> Data {
    BodyText.rewrite(body, type: type) { replace(in: $0, keepingLength: false) }
      ?? Data(replace(in: Array(body), keepingLength: true))
  }

  private func replace(in bytes: [UInt8], keepingLength: Bool) -> [UInt8] {
    if secrets.isEmpty { return bytes }
    var result: [UInt8] = []
    var (copied, index, window) = (0, 0, UInt64(0))
    while index < bytes.count {
      window = window << 8 | UInt64(bytes[index])
      index += 1
      let start = index - Self.minLength
      guard start >= copied,
        let secret = secrets[window]?.first(where: { bytes[start...].starts(with: $0) })
      else { continue }
      result += bytes[copied..<start]
      result +=
        keepingLength
        ? Array(repeating: UInt8(ascii: "*"), count: secret.count)
        : Array(Redaction.placeholder.utf8)
      copied = start + secret.count
    }
    return result + bytes[copied...]
  }

  private static func start(of bytes: ArraySlice<UInt8>) -> UInt64 {
    bytes.prefix(minLength).reduce(0) { $0 << 8 | UInt64($1) }
  }
}
