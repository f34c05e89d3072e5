import EndpointsTesting
import Foundation

extension LoopbackServer {
  /// Replays one answer. The model `stalling` goes silent half-way, and `failing` reports an error there.
  static func chat(key: String) throws -> LoopbackServer {
    let opening: Reply = [
      .chunkedHead(headers: ["Content-Type": "text/event-stream"]),
      delta(#"{"role":"assistant"}"#), .chunk(": still thinking\n\n"),
      Reply(["Tides", " follow", " the"].map(word)),
    ]
    let ending: Reply = [
      Reply([" moon", " 🌙", "."].map(word)),
      event(#"{"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}"#),
      event(#"{"choices":[],"usage":{"prompt_tokens":4,"completion_tokens":6}}"#),
      event("[DONE]"), .lastChunk(),
    ]

    return try LoopbackServer { request in
      guard request.header("Authorization") == "Bearer \(key)" else {
        return .json(#"{"error":{"message":"Unknown key.","code":"invalid_api_key"}}"#, status: 401)
      }
      let body = try JSONDecoder().decode(StreamChat.Body.self, from: request.body)
      guard request.path == "/v1/chat/completions", body.stream else { return .status(400) }
      switch body.model {
      case "stalling": return [opening, .hang]
      case "failing":
        return [opening, event(#"{"error":{"message":"Overloaded.","code":null}}"#), .lastChunk()]
      default: return [opening, ending]
      }
    }
  }

  private static func word(_ text: String) -> Reply {
    [.delay(.milliseconds(20)), delta(#"{"content":"\#(text)"}"#)]
  }

  private static func delta(_ json: String) -> Reply {
    event(#"{"object":"chat.completion.chunk","choices":[{"index":0,"delta":\#(json)}]}"#)
  }

  private static func event(_ data: String) -> Reply { .chunk("data: \(data)\n\n") }
}
