/** JSON that a server can write at one go. Through a web stream, sending a page of runs costs as much as making it. */
export class JsonAnswer extends Response {
  readonly whole: string;

  constructor(whole: string, status: number) {
    const onlyIfRead = new ReadableStream(
      {
        pull(controller) {
          controller.enqueue(Buffer.from(whole));
          controller.close();
        },
      },
      { highWaterMark: 0 },
    );
    super(onlyIfRead, { status, headers: { "content-type": "application/json" } });
    this.whole = whole;
  }
}
