import Checks
import Endpoints
import Foundation

/// Writes 200 MB in which no two megabytes are the same.
func writeLargeFile(to url: URL) throws {
  try Data().write(to: url)
  let file = try FileHandle(forWritingTo: url)
  for number in 1...200 {
    let line = String(format: "%09d\n", number)
    try file.write(contentsOf: Data(String(repeating: line, count: 100_000).utf8))
  }
  try file.close()
}

await onEachExecutor { executor in
  let url = urlSetting("S3_URL")
  let signer = SignatureV4(accessKey: setting("S3_ACCESS_KEY"), secretKey: setting("S3_SECRET_KEY"))
  let s3 = EndpointClient(
    S3(baseURL: url, signer: signer), executor: executor, middleware: [.retry()])

  let bucket = "example-\(UUID())".lowercased()
  try await s3.send(CreateBucket(bucket: bucket))

  let keys = [
    "100%.txt", "a b.txt", "a%20b.txt", "a+b.txt", "notes/2024/x=1&y=<2>?#.txt",
    "résumé/日本語 🙂.txt", "~(it's)*!,;:@$.txt",
  ]
  var contents: [String] = []
  for key in keys { try await s3.send(PutObject(bucket: bucket, key: key, body: RawBody(key))) }
  for key in keys {
    let data = try await s3.send(GetObject(bucket: bucket, key: key))
    contents.append(String(decoding: data, as: UTF8.self))
  }
  check("put and get objects with awkward keys", contents, is: keys)

  var pages: [[String]] = []
  for try await page in s3.pages(ListObjects(bucket: bucket, pageSize: 3)) {
    pages.append(page.body.contents.map(\.key))
  }
  check("list them by continuation token", pages.map(\.count), is: [3, 3, 1])
  check("find each key unchanged", pages.joined().sorted(), is: keys.sorted())
  for (prefix, matches) in [("a ", ["a b.txt"]), ("a+", ["a+b.txt"]), ("nothing", [])] {
    let listing = try await s3.send(ListObjects(bucket: bucket, prefix: prefix))
    check("list by the prefix \"\(prefix)\"", listing.contents.map(\.key), is: matches)
  }

  do {
    try await s3.send(GetObject(bucket: bucket, key: "missing"))
    fail("the object should not exist.")
  } catch S3.Failure.errorResponse(let head, let problem) {
    check("an XML error (\(head.status), \(problem.message))", problem.code, is: "NoSuchKey")
  }

  do {
    let wrongSigner = SignatureV4(accessKey: signer.accessKey, secretKey: "wrong")
    try await executor.send(ListObjects(bucket: bucket), in: S3(baseURL: url, signer: wrongSigner))
    fail("the server should check signatures.")
  } catch S3.Failure.errorResponse(_, let problem) {
    check("a wrong secret is refused", problem.code, is: "SignatureDoesNotMatch")
  }

  let folder = FileManager.default.temporaryDirectory.appending(path: bucket)
  try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: false)
  defer { try? FileManager.default.removeItem(at: folder) }
  let original = folder.appending(path: "original")
  let copy = folder.appending(path: "copy")
  try writeLargeFile(to: original)

  let upload = ProgressBar("up  ")
  try await s3.send(
    PutObject(bucket: bucket, key: "large", body: .file(original)),
    options: RequestOptions(progress: { upload.show($0.bytesSent, of: $0.totalBytesToSend) }))
  let download = ProgressBar("down")
  try await s3.download(
    GetObject(bucket: bucket, key: "large"), to: copy,
    options: RequestOptions(progress: {
      download.show($0.bytesReceived, of: $0.totalBytesToReceive)
    }))
  check("both bars reach their end", [upload.percent, download.percent], is: [100, 100])
  check(
    "200 MB come back unchanged", try await SHA256.hex(of: .file(copy)),
    is: try await SHA256.hex(of: .file(original)))

  for try await object in s3.items(ListObjects(bucket: bucket)) {
    try await s3.send(DeleteObject(bucket: bucket, key: object.key))
  }
  let deletion = try await s3.response(for: DeleteBucket(bucket: bucket))
  check("empty the bucket and delete it", deletion.status, is: 204)
}
