import Endpoints
import Foundation

/// Any server that speaks the OpenAI wire format.
struct ChatAPI: WebService {
  struct ErrorResponse: Decodable {
    let error: ChatError
  }

  /// As in `https://llm.example/v1`.
  let baseURL: URL
}

struct ChatError: Decodable, Error {
  let message: String
  let code: String?
}

struct Message: Codable {
  var role = "user"
  let content: String
}

/// One event of an answer.
struct Chunk: Decodable {
  private struct Choice: Decodable {
    struct Delta: Decodable {
      let content: String?
    }

    let delta: Delta
  }

  private let choices: [Choice]?
  private let error: ChatError?

  /// The next piece of the answer. A server that fails after its 200 says so in an event.
  var text: String {
    get throws(ChatError) {
      if let error { throw error }
      return choices?.first?.delta.content ?? ""
    }
  }
}

struct StreamChat: Endpoint {
  typealias Service = ChatAPI
  typealias Response = EventStream<Chunk>
  static let definition = Definition<Self>(
    method: .post, path: "chat/completions", authentication: .required)

  struct Body: Codable {
    let model: String
    let messages: [Message]
    var stream = true
  }

  let body: Body
}
