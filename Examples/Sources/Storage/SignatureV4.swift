import Endpoints
import Foundation

/// Signs S3 requests with AWS Signature Version 4.
struct SignatureV4 {
  let accessKey: String
  let secretKey: String
  var region = "us-east-1"

  func sign(_ request: inout RawRequest, at date: Date) async throws {
    let time = date.formatted(.iso8601.dateSeparator(.omitted).timeSeparator(.omitted))
    let scopeParts = [String(time.prefix(8)), region, "s3", "aws4_request"]
    let scope = scopeParts.joined(separator: "/")

    // Reading a one-shot stream here would leave nothing to send.
    let body = request.body ?? RawBody()
    let bodyHash = body.isReplayable ? try await SHA256.hex(of: body) : "UNSIGNED-PAYLOAD"
    request.headers["X-Amz-Date"] = time
    request.headers["X-Amz-Content-SHA256"] = bodyHash

    let signed =
      [(name: "host", value: request.authority)]
      + request.headers.map { (name: $0.name.name.lowercased(), value: $0.value) }
      .filter { $0.name.hasPrefix("x-amz-") }.sorted { $0.name < $1.name }
    let signedNames = signed.map(\.name).joined(separator: ";")

    // The library escapes a path and a query just as the signature's canonical form does.
    let query = (request.query ?? "").split(separator: "&")
      .map { (name: $0.prefix { $0 != "=" }, pair: $0.contains("=") ? "\($0)" : "\($0)=") }
      .sorted(by: <).map(\.pair).joined(separator: "&")
    let canonicalRequest = [
      request.method.rawValue, request.path, query,
      signed.map { "\($0.name):\($0.value)\n" }.joined(), signedNames, bodyHash,
    ].joined(separator: "\n")

    let requestHash = try await SHA256.hex(of: RawBody(canonicalRequest))
    let key = scopeParts.reduce(Data("AWS4\(secretKey)".utf8)) { SHA256.hmac(of: $1, key: $0) }
    let signature = SHA256.hmac(of: "AWS4-HMAC-SHA256\n\(time)\n\(scope)\n\(requestHash)", key: key)
    request.headers[.authorization] =
      "AWS4-HMAC-SHA256 Credential=\(accessKey)/\(scope), SignedHeaders=\(signedNames), "
      + "Signature=\(signature.hex)"
  }
}
