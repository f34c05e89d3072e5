import Checks
import Endpoints
import Foundation

await onEachExecutor { executor in
  let gitea = EndpointClient(
    Gitea(baseURL: urlSetting("GITEA_API_URL")), executor: executor,
    authenticator: .bearer(setting("GITEA_TOKEN")), middleware: [.retry()])

  let name = "example-\(UUID())"
  let repository = try await gitea.send(CreateRepository(body: .init(name: name)))
  check("create a repository", repository.fullName.hasSuffix("/\(name)"), is: true)

  let titles = (1...120).map { "Chore \($0): “café” & <more>" }
  for title in titles {
    try await gitea.send(CreateIssue(repository: repository, body: .init(title: title)))
  }

  var issues: [Issue] = []
  for try await issue in gitea.items(ListIssues(repository: repository)) { issues.append(issue) }
  issues.sort { $0.number < $1.number }
  check("create 120 issues and read them back", issues.map(\.title), is: titles)
  let ages = issues.map { abs($0.createdAt.timeIntervalSinceNow) }
  check("decode their dates", ages.allSatisfy { $0 < 1800 }, is: true)

  var pageSizes: [Int] = []
  for try await page in gitea.pages(ListIssues(repository: repository)) {
    pageSizes.append(page.body.count)
  }
  check("walk them by Link header", pageSizes, is: [50, 50, 20])

  do {
    try await gitea.send(GetIssue(repository: repository, number: 121))
    fail("issue 121 should not exist.")
  } catch Gitea.Failure.errorResponse(let head, let problem) {
    check("a typed 404 (\(problem.message))", head.status, is: 404)
  }

  do {
    try await gitea.send(CreateIssue(repository: repository, body: .init(title: "")))
    fail("an issue should need a title.")
  } catch Gitea.Failure.errorResponse(let head, let problem) {
    check("a typed 422 (\(problem.message))", head.status, is: 422)
  }

  let notes = Data(String(repeating: "--A line of naïve notes\r\n", count: 10_000).utf8)
  let file = FilePart(data: notes, filename: "résumé 1.txt")
  let attachment = try await gitea.send(
    AttachFile(repository: repository, number: 1, body: .init(attachment: file)))
  check("attach a file", attachment.name, is: "résumé 1.txt")
  check("fetch it again", try await gitea.send(GetAttachment(attachment: attachment)), is: notes)

  let deletion = try await gitea.response(for: DeleteRepository(repository: repository))
  check("delete the repository", deletion.status, is: 204)
}
