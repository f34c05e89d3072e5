import Endpoints
import Foundation

#if os(Linux)
  import CCrypto
#else
  import CryptoKit
#endif

/// SHA-256 from the system: libcrypto on Linux, and CryptoKit elsewhere.
enum SHA256 {
  #if os(Linux)
    /// Reads the body a piece at a time, so that a file is never whole in memory.
    static func hex(of body: RawBody) async throws -> String {
      let context = EVP_MD_CTX_new()
      defer { EVP_MD_CTX_free(context) }
      require(EVP_DigestInit_ex(context, EVP_sha256(), nil) == 1)
      for try await chunk in body {
        require(chunk.withUnsafeBytes { EVP_DigestUpdate(context, $0.baseAddress, $0.count) } == 1)
      }
      var digest = [UInt8](repeating: 0, count: 32)
      require(EVP_DigestFinal_ex(context, &digest, nil) == 1)
      return Data(digest).hex
    }

    static func hmac(of text: String, key: Data) -> Data {
      var code = [UInt8](repeating: 0, count: 32)
      require(
        HMAC(EVP_sha256(), Array(key), Int32(key.count), text, text.utf8.count, &code, nil) != nil)
      return Data(code)
    }

    private static func require(_ succeeded: Bool) {
      precondition(succeeded, "libcrypto could not compute SHA-256.")
    }
  #else
    static func hex(of body: RawBody) async throws -> String {
      var hash = CryptoKit.SHA256()
      for try await chunk in body { hash.update(data: chunk) }
      return Data(hash.finalize()).hex
    }

    static func hmac(of text: String, key: Data) -> Data {
      Data(
        HMAC<CryptoKit.SHA256>.authenticationCode(
          for: Data(text.utf8), using: SymmetricKey(data: key)))
    }
  #endif
}

extension Data {
  var hex: String { map { String(format: "%02x", $0) }.joined() }
}
