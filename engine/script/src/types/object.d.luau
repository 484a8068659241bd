	id: string
	exists: boolean
	name: string
	tag: string
	active: boolean
	parent: Object?
	children: { Object }
	position: vector
	rotation: vector
	scale: vector
	world_position: vector
	forward: vector
	right: vector
	up: vector
	function script(self, name: string): any
	function send(self, name: string, data: any?): ()
