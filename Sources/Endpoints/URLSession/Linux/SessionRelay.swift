#if URLSession && canImport(FoundationNetworking)
  import Foundation
  import FoundationNetworking

  /// Hands a task's exchange the callbacks that FoundationNetworking gives only to the session's
  /// delegate.
  final class SessionRelay: NSObject, URLSessionDataDelegate {
    func urlSession(
      _ session: URLSession, task: URLSessionTask, didSendBodyData bytesSent: Int64,
      totalBytesSent: Int64, totalBytesExpectedToSend: Int64
    ) {
      (task.delegate as? SessionExchange)?.urlSession(
        session, task: task, didSendBodyData: bytesSent, totalBytesSent: totalBytesSent,
        totalBytesExpectedToSend: totalBytesExpectedToSend)
    }

    func urlSession(
      _ session: URLSession, dataTask: URLSessionDataTask, didReceive response: URLResponse,
      completionHandler: @escaping @Sendable (URLSession.ResponseDisposition) -> Void
    ) {
      (dataTask.delegate as? SessionExchange)?.urlSession(
        session, dataTask: dataTask, didReceive: response, completionHandler: completionHandler)
    }

    func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
      (dataTask.delegate as? SessionExchange)?.urlSession(
        session, dataTask: dataTask, didReceive: data)
    }

    func urlSession(
      _ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?
    ) {
      (task.delegate as? SessionExchange)?.urlSession(
        session, task: task, didCompleteWithError: error)
    }
  }
#endif
