type Color = { number }
type Frame = { width: number, height: number, pixels: buffer, time: number }
type FieldOptions = { doc: string?, unit: string?, min: number?, max: number? }

declare field: {
	number: (default: number, options: FieldOptions?) -> number,
	integer: (default: number, options: FieldOptions?) -> number,
	boolean: (default: boolean, options: FieldOptions?) -> boolean,
	text: (default: string, options: FieldOptions?) -> string,
	vector: (default: vector, options: FieldOptions?) -> vector,
	color: (default: Color, options: FieldOptions?) -> Color,
	choice: (choices: { string }, options: FieldOptions?) -> string,
	object: (options: FieldOptions?) -> Object?,
	component: (component: string, options: FieldOptions?) -> any,
	asset: (options: FieldOptions?) -> string?,
	list: <T>(item: T, options: FieldOptions?) -> { T },
}

declare timer: {
	after: (script: any, seconds: number, method: string, data: any?) -> (),
	every: (script: any, seconds: number, method: string, data: any?) -> (),
	cancel: (script: any, method: string) -> (),
}

declare messages: {
	broadcast: (name: string, data: any?) -> (),
}

declare assets: {
	text: (path: string) -> string,
	json: (path: string) -> any,
}

declare function warn(...: any)
