// The engine is compiled with the types of neither Node nor the DOM. These globals exist in both.
declare function btoa(binary: string): string;
declare function setTimeout(callback: () => void, milliseconds: number): unknown;
declare function atob(base64: string): string;
