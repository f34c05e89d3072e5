import Endpoints
import Foundation

/// Gitea's REST API.
struct Gitea: WebService {
  struct ErrorResponse: Decodable {
    let message: String
  }

  static var responseDecoder: JSONDecoder {
    let decoder = JSONDecoder.apiDefault()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    return decoder
  }

  /// As in `https://git.example/api/v1`.
  let baseURL: URL
}

struct Repository: Decodable {
  /// As in `owner/name`.
  let fullName: String
}

struct Issue: Decodable {
  let number: Int
  let title: String
  let createdAt: Date
}

struct Attachment: Decodable {
  let name: String
  let browserDownloadUrl: URL
}

struct CreateRepository: Endpoint {
  typealias Service = Gitea
  typealias Response = Repository
  static let definition = Definition<Self>(
    method: .post, path: "user/repos", authentication: .required)

  struct Body: Encodable {
    let name: String
    var `private` = true
  }

  let body: Body
}

struct DeleteRepository: Endpoint {
  typealias Service = Gitea
  static let definition = Definition<Self>(
    method: .delete, path: "repos/\(segments: \.repository.fullName)")

  let repository: Repository
}

struct CreateIssue: Endpoint {
  typealias Service = Gitea
  typealias Response = Issue
  static let definition = Definition<Self>(
    method: .post, path: "repos/\(segments: \.repository.fullName)/issues")

  struct Body: Encodable {
    let title: String
  }

  let repository: Repository
  let body: Body
}

struct GetIssue: Endpoint {
  typealias Service = Gitea
  typealias Response = Issue
  static let definition = Definition<Self>(
    path: "repos/\(segments: \.repository.fullName)/issues/\(path: \.number)")

  let repository: Repository
  let number: Int
}

/// Gitea sends `Link` headers, so the conformance is all that paging takes.
struct ListIssues: PaginatedEndpoint {
  typealias Service = Gitea
  typealias Response = [Issue]
  static let definition = Definition<Self>(
    path: "repos/\(segments: \.repository.fullName)/issues",
    parameters: [.query("limit", path: \.pageSize)])

  let repository: Repository
  var pageSize = 50
}

struct AttachFile: Endpoint {
  typealias Service = Gitea
  typealias Response = Attachment
  static let bodyEncoder = MultipartEncoder()
  static let definition = Definition<Self>(
    method: .post, path: "repos/\(segments: \.repository.fullName)/issues/\(path: \.number)/assets")

  struct Body: Encodable {
    let attachment: FilePart
  }

  let repository: Repository
  let number: Int
  let body: Body
}

/// The token goes along only if the attachment's URL is on Gitea's own origin.
struct GetAttachment: Endpoint {
  typealias Service = Gitea
  typealias Response = Data
  static let definition = Definition<Self>(path: "")

  let attachment: Attachment
  var baseURL: URL { attachment.browserDownloadUrl }
}
