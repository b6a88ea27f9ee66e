// Exchanges the messages of the Language Server Protocol with a child process.
"use strict";

const { spawn } = require("child_process");

class Connection {
  // `events` has notification(method, params), log(text) and failed(error). The last is called at
  // most once, and never after `close`.
  constructor(program, args, folder, events) {
    this.events = events;
    this.unread = Buffer.alloc(0);
    this.waiting = new Map();
    this.lastId = 0;
    this.isOpen = true;
    this.lastLog = "";
    this.child = spawn(program, args, { cwd: folder });
    this.child.stdout.on("data", (bytes) => this.receive(bytes));
    this.child.stderr.setEncoding("utf8").on("data", (text) => {
      this.lastLog = text.trim();
      events.log(text);
    });
    // A write to a process that has ended fails, but "close" tells why.
    this.child.stdin.on("error", () => {});
    this.child.on("error", (error) => this.fail(error));
    this.child.on("close", (status, signal) =>
      this.fail(new Error(this.lastLog || `it ended with ${signal ?? `status ${status}`}`)),
    );
  }

  notify(method, params) {
    this.send({ method, params });
  }

  // Gives undefined if the server refuses, as it does when the text has changed, or if it ends.
  request(method, params) {
    return new Promise((resolve) => {
      if (!this.isOpen) return resolve(undefined);
      this.waiting.set(++this.lastId, resolve);
      this.send({ id: this.lastId, method, params });
    });
  }

  // The server ends when its input does.
  close() {
    this.isOpen = false;
    this.child.stdin.end();
    for (const resolve of this.waiting.values()) resolve(undefined);
  }

  fail(error) {
    if (!this.isOpen) return;
    this.close();
    this.events.failed(error);
  }

  send(message) {
    if (!this.isOpen) return;
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    this.child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  receive(bytes) {
    this.unread = Buffer.concat([this.unread, bytes]);
    while (this.isOpen) {
      const headerEnd = this.unread.indexOf("\r\n\r\n");
      if (headerEnd < 0) return;
      const length = /Content-Length: (\d+)/.exec(this.unread.toString("ascii", 0, headerEnd));
      if (!length) return this.fail(new Error("it does not speak the Language Server Protocol"));
      const end = headerEnd + 4 + Number(length[1]);
      if (this.unread.length < end) return;
      const message = JSON.parse(this.unread.toString("utf8", headerEnd + 4, end));
      this.unread = this.unread.subarray(end);
      if (message.method) {
        this.events.notification(message.method, message.params);
      } else {
        this.waiting.get(message.id)?.(message.result);
        this.waiting.delete(message.id);
      }
    }
  }
}

module.exports = { Connection };
