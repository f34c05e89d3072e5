import Checks
import Endpoints
import EndpointsTesting

func question(for model: String) -> StreamChat {
  StreamChat(body: .init(model: model, messages: [Message(content: "What causes tides?")]))
}

await onEachExecutor { executor in
  let server = try LoopbackServer.chat(key: "example-key")
  defer { server.stop() }
  let api = ChatAPI(baseURL: server.url("/v1"))
  let chat = EndpointClient(api, executor: executor, authenticator: .bearer("example-key"))

  var answer = ""
  for try await event in try await chat.send(question(for: "steady")) {
    answer += try event.data.text
  }
  check("read a whole answer", answer, is: "Tides follow the moon 🌙.")

  // A task reads the answer, and is cancelled from outside, as by a Stop button.
  let (drafts, screen) = AsyncStream.makeStream(of: String.self)
  let reader = Task {
    defer { screen.finish() }
    var draft = ""
    for try await event in try await chat.send(question(for: "stalling")) {
      draft += try event.data.text
      screen.yield(draft)
    }
  }
  let draft = await drafts.first { @Sendable in $0.hasSuffix(" the") }
  check("see the first words while the answer is open", draft, is: "Tides follow the")
  reader.cancel()
  do {
    try await reader.value
    fail("the answer should not have ended.")
  } catch let error as any AnyEndpointError {
    check("cancel it midway", error.isCancelled, is: true)
  }
  try await server.waitForClose(ofConnection: server.requests[1].connection)
  print("  ok: the server sees its connection close")

  do {
    for try await event in try await chat.send(question(for: "failing")) { _ = try event.data.text }
    fail("the stream should hold an error.")
  } catch let error as ChatError {
    check("an error inside the stream", error.message, is: "Overloaded.")
  }

  do {
    let stranger = EndpointClient(api, executor: executor, authenticator: .bearer("wrong"))
    try await stranger.send(question(for: "steady"))
    fail("the key should be refused.")
  } catch ChatAPI.Failure.errorResponse(_, let problem) {
    check("a typed error before the stream", problem.error.code, is: "invalid_api_key")
  }
}
