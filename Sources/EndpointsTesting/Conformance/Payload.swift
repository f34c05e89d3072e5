#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Bodies for conformance cases.
enum Payload {
  /// What `gzip`, `deflate`, `brotli` and `zstd` decode to.
  static let text = String(repeating: "The same bytes from every executor. ", count: 20)

  static let gzip = decoded(
    "H4sIAAAAAAACAwvJSFUoTsxNVUiqLEktVkgrys9VSC1LLapUSK1ITS4tyS/SUwgZVTOqZoioAQCohqR+0AIAAA==")
  static let deflate = decoded(
    "eJwLyUhVKE7MTVVIqixJLVZIK8rPVUgtSy2qVEitSE0uLckv0lMIGVUzqmaIqAEA1moHWA==")
  static let brotli = decoded("G88CKBWh0j3G1jWWO5St5IANOHAIwsAn9iOpU2aUntjPps8W4gzT+c2kBAA=")
  static let zstd = decoded(
    "KLUv/QRYbQEARAJUaGUgc2FtZSBieXRlcyBmcm9tIGV2ZXJ5IGV4ZWN1dG9yLiABAEx1KvUEoyAj/g==")

  /// The start of a gzip stream that decodes to this many MiB of zeros, about 1 KB for each.
  static func gzipBomb(mebibytes: Int) -> Data {
    // One MiB as a deflate block that is flushed to a byte boundary, so that it can be repeated.
    var block = Data([0xEC, 0xC1, 0x31, 0x01, 0, 0, 0, 0xC2, 0xA0, 0xF5, 0x4F, 0x6D, 8, 0x5F, 0xA0])
    block.append(Data(count: 1016))
    block.append(contentsOf: [0x3E, 0x03, 0, 0, 0xFF, 0xFF])
    return (0..<mebibytes).reduce(into: Data(gzip.prefix(10))) { all, _ in all.append(block) }
  }

  /// Bytes of every value, with a prime period, so that a lost or repeated buffer shows.
  static func bytes(_ count: Int) -> Data {
    let period = Data((0..<257).map { UInt8(truncatingIfNeeded: $0) })
    var data = period
    while data.count < count { data.append(data) }
    return Data(data.prefix(count))
  }

  /// A sequence that gives these chunks, and then ends or throws.
  static func chunks(
    _ texts: String..., throwing error: (any Error)? = nil
  ) -> AsyncThrowingStream<Data, any Error> {
    AsyncThrowingStream { continuation in
      for text in texts { continuation.yield(Data(text.utf8)) }
      continuation.finish(throwing: error)
    }
  }

  private static func decoded(_ base64: String) -> Data { Data(base64Encoded: base64)! }
}
