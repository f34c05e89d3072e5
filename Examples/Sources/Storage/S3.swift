import Endpoints
import EndpointsXML
import Foundation

/// The S3 API, with the bucket in the path.
struct S3: WebService {
  struct ErrorResponse: Decodable {
    let code: String
    let message: String
  }

  static let responseDecoder = XMLBodyDecoder(keyStrategy: .capitalized)

  let baseURL: URL
  let signer: SignatureV4

  func prepare(request: inout RawRequest) async throws {
    try await signer.sign(&request, at: .now)
  }
}

struct CreateBucket: Endpoint {
  typealias Service = S3
  static let definition = Definition<Self>(method: .put, path: "\(path: \.bucket)")

  let bucket: String
}

struct DeleteBucket: Endpoint {
  typealias Service = S3
  static let definition = Definition<Self>(method: .delete, path: "\(path: \.bucket)")

  let bucket: String
}

struct PutObject: Endpoint {
  typealias Service = S3
  static let definition = Definition<Self>(
    method: .put, path: "\(path: \.bucket)/\(segments: \.key)")

  let bucket: String
  let key: String
  let body: RawBody
}

struct GetObject: Endpoint {
  typealias Service = S3
  typealias Response = Data
  static let definition = Definition<Self>(path: "\(path: \.bucket)/\(segments: \.key)")

  let bucket: String
  let key: String
}

struct DeleteObject: Endpoint {
  typealias Service = S3
  static let definition = Definition<Self>(
    method: .delete, path: "\(path: \.bucket)/\(segments: \.key)")

  let bucket: String
  let key: String
}

struct StoredObject: Decodable {
  let key: String
  let size: Int
  let lastModified: Date
}

struct ListObjects: PaginatedEndpoint {
  typealias Service = S3
  static let definition = Definition<Self>(
    path: "\(path: \.bucket)",
    parameters: [
      .queryValue("list-type", value: 2),
      .query("prefix", path: \.prefix),
      .query("max-keys", path: \.pageSize),
      .query("continuation-token", path: \.continuationToken),
    ])

  struct Response: Decodable {
    let contents: [StoredObject]
    let nextContinuationToken: String?
  }

  let bucket: String
  var prefix: String?
  var pageSize: Int?
  var continuationToken: String?

  func items(in response: Response) -> [StoredObject] { response.contents }

  func nextPage(after page: EndpointResponse<Response>) -> NextPage<Self>? {
    guard let token = page.body.nextContinuationToken else { return nil }
    var next = self
    next.continuationToken = token
    return .endpoint(next)
  }
}
